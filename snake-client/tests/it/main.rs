mod command_line;
mod release;
mod test_seat;
