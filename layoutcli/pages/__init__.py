"""Documents in; rasters, frames and text layers out. The only user of pypdfium2."""
