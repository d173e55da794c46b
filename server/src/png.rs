//! Draws a diagram's SVG as a PNG, in the page's own font.

use anyhow::{Context, anyhow};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree, fontdb};
use shared::diagram::png_size;

use crate::http::page_file;

/// The boxes are measured for this font. The system's fonts supply what it lacks, such as CJK.
const FONT: &str = "fonts/inter-latin-wght-normal.woff2";

pub fn from_svg(svg: &str) -> anyhow::Result<Vec<u8>> {
    let font = wuff::decompress_woff2(&page_file(FONT)?)
        .map_err(|error| anyhow!("cannot read the page's font: {error:?}"))?;
    let fonts = FontdbResolver::new(|| {
        let mut fonts = fontdb::Database::new();
        fonts.load_font_data(font);
        fonts.load_system_fonts();
        fonts
    });
    let resolvers = Resolvers { font: &fonts, ..Resolvers::default() };
    let tree = Tree::from_str(svg, &Options::default(), &resolvers)?;
    let size = tree.size();
    let (width, height) = png_size(size.width().into(), size.height().into());
    let mut pixels = Pixmap::new(width, height).context("the picture is empty")?;
    let scale = Transform::from_scale(width as f32 / size.width(), height as f32 / size.height());
    resvg::render(&tree, scale, &mut pixels.as_mut());
    Ok(pixels.encode_png()?)
}
