//! Turns the exported SVG into an image address and into a PNG.

use leptos::prelude::document;
use shared::diagram::png_size;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, HtmlImageElement};

pub fn svg_url(svg: &str) -> String {
    format!("data:image/svg+xml,{}", js_sys::encode_uri_component(svg))
}

pub async fn png_url(svg: &str) -> Result<String, JsValue> {
    let image = HtmlImageElement::new()?;
    image.set_src(&svg_url(svg));
    JsFuture::from(image.decode()).await?;
    let (width, height) = png_size(image.natural_width().into(), image.natural_height().into());
    let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    canvas.set_width(width);
    canvas.set_height(height);
    let context: CanvasRenderingContext2d =
        canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
    context.draw_image_with_html_image_element_and_dw_and_dh(
        &image,
        0.0,
        0.0,
        width.into(),
        height.into(),
    )?;
    canvas
        .to_data_url()
        .and_then(|url| if url.starts_with("data:image/png") { Ok(url) } else { Err(url.into()) })
}
