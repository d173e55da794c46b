//! Small components that know nothing of machines. Their classes are in `style/controls.css`.

mod button;
mod code_editor;
mod dialog;
pub mod icons;
mod menu;
mod playback;
mod select;
mod status;
mod tabs;
mod toasts;
mod transfer;

pub use button::{Button, IconButton};
pub use code_editor::{CodeEditor, CodeMark, CodeNote, Language};
pub use dialog::Dialog;
pub use icons::{Glyph, Icon};
pub use menu::{Menu, MenuItem};
pub use playback::Playback;
pub use select::Select;
pub use status::{Badge, EmptyState, Notice, Tone, prose};
pub use tabs::Tabs;
pub use toasts::{ToastList, Toasts};
pub use transfer::{CopyButton, download_bytes, download_text, download_url};
