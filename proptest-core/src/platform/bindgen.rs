//! The [`Host`] of the feature `wasm-bindgen`, which uses only what every JavaScript engine has.

use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

use super::Host;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = Reflect, catch)]
    fn apply(work: &mut dyn FnMut(), this: JsValue, arguments: JsValue) -> Result<(), JsValue>;

    #[wasm_bindgen(js_namespace = Array, js_name = of)]
    fn empty_array() -> JsValue;

    #[wasm_bindgen(js_name = String)]
    fn text_of(value: JsValue) -> String;

    #[wasm_bindgen(js_namespace = console)]
    fn log(text: &str);

    #[wasm_bindgen(js_namespace = Math)]
    fn random() -> f64;
}

pub(super) struct JavaScript;

impl Host for JavaScript {
    fn catch(&self, mut work: &mut dyn FnMut()) -> Result<(), String> {
        apply(&mut work, JsValue::UNDEFINED, empty_array()).map_err(text_of)
    }

    fn print(&self, text: &str) {
        log(text);
    }

    fn random_seed(&self) -> u64 {
        (random() * u64::MAX as f64) as u64
    }
}
