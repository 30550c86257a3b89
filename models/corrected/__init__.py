"""Real pages whose regions wren proposed and a language model corrected."""
