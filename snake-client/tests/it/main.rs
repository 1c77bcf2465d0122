mod command_line;
mod release;
