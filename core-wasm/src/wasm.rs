//! The only module that knows JavaScript. Values cross as JSON; a refusal throws a list of problems.

mod traces;

use crate::crypto::bare;
use crate::kernel::heap;
use crate::protocol::{Place, Problem};
use crate::scenario::{assignment, file, link, study};
use crate::{catalog, finder, matrix, simulation};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::wasm_bindgen;

type Json = String;

fn to_json(value: &impl Serialize) -> Json {
    serde_json::to_string(value).unwrap_or_default()
}

fn refusal(problem: Problem) -> Json {
    to_json(&[problem])
}

fn from_json<T: DeserializeOwned>(json: &str) -> Result<T, Json> {
    serde_json::from_str(json).map_err(|error| {
        refusal(Problem::new(
            format!("The core cannot read its argument: {error}."),
            "Pass a value of the declared type.",
        ))
    })
}

#[wasm_bindgen]
pub fn catalog() -> Json {
    to_json(&catalog::catalog())
}

#[wasm_bindgen]
pub fn parse_scenario(text: &str) -> Result<Json, Json> {
    Ok(to_json(&file::parse(text).map_err(refusal)?))
}

#[wasm_bindgen]
pub fn print_scenario(scenario: &str, text: Option<String>) -> Result<String, Json> {
    let scenario = from_json(scenario)?;
    Ok(text.map_or_else(|| file::to_toml(&scenario), |text| file::update_toml(&scenario, &text)))
}

#[wasm_bindgen]
pub fn parse_study(text: &str) -> Result<Json, Json> {
    Ok(to_json(&study::parse(text).map_err(refusal)?))
}

#[wasm_bindgen]
pub fn print_study(study: &str, text: Option<String>) -> Result<String, Json> {
    let study = from_json(study)?;
    Ok(text.map_or_else(|| study::to_toml(&study), |text| study::update_toml(&study, &text)))
}

#[wasm_bindgen]
pub fn parse_paper(text: &str) -> Result<Json, Json> {
    Ok(to_json(&study::paper::parse(text).map_err(refusal)?))
}

#[wasm_bindgen]
pub fn parse_assignment(text: &str) -> Result<Json, Json> {
    Ok(to_json(&assignment::parse(text).map_err(refusal)?))
}

#[wasm_bindgen]
pub fn analyse(scenario: &str) -> Result<Json, Json> {
    Ok(to_json(&simulation::analyse(&from_json(scenario)?)))
}

#[wasm_bindgen]
pub fn explain(scenario: &str, line: u32) -> Result<Json, Json> {
    let explained = simulation::explain(&from_json(scenario)?, line);
    Ok(to_json(&explained.map_err(|problems| to_json(&problems))?))
}

#[wasm_bindgen]
pub fn security_matrix(own: &str) -> Result<Json, Json> {
    Ok(to_json(&matrix::matrix(&from_json(own)?).map_err(refusal)?))
}

#[wasm_bindgen]
pub fn matrix_table(title: &str) -> Result<Json, Json> {
    Ok(to_json(&matrix::titled(title).map_err(refusal)?))
}

#[wasm_bindgen]
pub fn pack(text: &str) -> Result<String, Json> {
    link::pack(text).map_err(refusal)
}

#[wasm_bindgen]
pub fn unpack(packed: &str) -> Result<String, Json> {
    link::unpack(packed).map_err(refusal)
}

#[wasm_bindgen]
pub fn heap_bytes() -> f64 {
    heap::bytes() as f64
}

#[wasm_bindgen]
pub fn bare_cipher_calls(pads: u32, hashes: u32) {
    bare::cipher_calls(pads, hashes);
}

#[wasm_bindgen]
pub fn game(scenario: &str, moves: &str) -> Result<Json, Json> {
    let game = finder::game(&from_json(scenario)?, &from_json::<Vec<String>>(moves)?);
    Ok(to_json(&game.map_err(|problems| to_json(&problems))?))
}

#[wasm_bindgen]
pub struct Search(finder::Search);

#[wasm_bindgen]
impl Search {
    #[wasm_bindgen(constructor)]
    pub fn new(scenario: &str, options: &str) -> Result<Search, Json> {
        let search = finder::Search::new(&from_json(scenario)?, &from_json(options)?);
        search.map(Self).map_err(|problems| to_json(&problems))
    }

    pub fn advance(&mut self, moves: f64) -> Result<Json, Json> {
        Ok(to_json(&self.0.advance(moves as u64).map_err(|problems| to_json(&problems))?))
    }
}

#[wasm_bindgen]
pub struct Simulation(simulation::Simulation);

#[wasm_bindgen]
impl Simulation {
    #[wasm_bindgen(constructor)]
    pub fn new(scenario: &str, seekable: bool) -> Result<Simulation, Json> {
        let loaded = simulation::Simulation::load(&from_json(scenario)?, seekable);
        loaded.map(Self).map_err(|problems| to_json(&problems))
    }

    pub fn advance(&mut self, units: f64) -> Json {
        to_json(&self.0.advance(units as u64))
    }

    pub fn report(&self) -> Json {
        to_json(&self.0.report())
    }

    pub fn overview(&self) -> Json {
        to_json(&self.0.overview())
    }

    pub fn frame(&mut self, step: f64, selection: &str, by_keys: bool) -> Json {
        // A link can carry any selection; one that names nothing selects nothing.
        let selection: Option<Place> = from_json(selection).unwrap_or_default();
        let frame =
            if by_keys { simulation::Simulation::key_frame } else { simulation::Simulation::frame };
        to_json(&frame(&mut self.0, step as u64, selection.as_ref()))
    }

    pub fn find(&self, kind: &str, step: f64, forward: bool) -> Result<Option<f64>, Json> {
        Ok(self.0.find(from_json(kind)?, step as u64, forward).map(|step| step as f64))
    }
}
