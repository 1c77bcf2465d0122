//! What every mode needs to play a game: the lobby, a fest, a ladder, a worker, the editor, `match` and `check`.

mod cpu_budget;
mod game_recorders;
mod low_priority;
mod play_game;
mod result_writer;
mod running_games;
mod shutdown;

pub use cpu_budget::{CpuBudget, SeatLoad, ThinkTime};
pub use low_priority::LowPriorityRuntime;
pub use play_game::{GamePlan, KeepDrawings, PlayError, Player, play_game};
pub use result_writer::ResultWriter;
pub use running_games::{RunningGame, RunningGames};
pub use shutdown::{IS_SHUTTING_DOWN, rule_out_shutdown};
