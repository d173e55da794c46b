//! Turns the exported SVG into an image address and into a PNG.

use leptos::prelude::document;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, HtmlImageElement};

const PNG_SCALE: f64 = 2.0;
/// The largest canvas that every browser draws. A larger picture is scaled down to fit.
const MAX_PNG_SIDE: f64 = 16_000.0;
const MAX_PNG_PIXELS: f64 = 16_000_000.0;

pub fn svg_url(svg: &str) -> String {
    format!("data:image/svg+xml,{}", js_sys::encode_uri_component(svg))
}

pub async fn png_url(svg: &str) -> Result<String, JsValue> {
    let image = HtmlImageElement::new()?;
    image.set_src(&svg_url(svg));
    JsFuture::from(image.decode()).await?;
    let (width, height) = (f64::from(image.natural_width()), f64::from(image.natural_height()));
    let scale = PNG_SCALE
        .min(MAX_PNG_SIDE / width.max(height))
        .min((MAX_PNG_PIXELS / (width * height)).sqrt());
    let (width, height) = ((width * scale).round(), (height * scale).round());
    let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    canvas.set_width(width as u32);
    canvas.set_height(height as u32);
    let context: CanvasRenderingContext2d =
        canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
    context.draw_image_with_html_image_element_and_dw_and_dh(&image, 0.0, 0.0, width, height)?;
    canvas
        .to_data_url()
        .and_then(|url| if url.starts_with("data:image/png") { Ok(url) } else { Err(url.into()) })
}
