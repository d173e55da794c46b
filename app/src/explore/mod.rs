//! Exploring a machine: the simulator, ordering properties and traces.

mod playback;
mod player;
mod properties;
mod simulator;
mod traces;

pub use playback::PlaybackBar;
pub use player::Player;
pub use properties::PropertiesView;
pub use simulator::Simulator;
