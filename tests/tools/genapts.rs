//! `genapts`, on made-up airports whose models are read back in metres from their centre.

mod banks;
mod built;
mod field;
mod flaws;
mod grading;
mod heights;
mod input;
mod layout;
mod lights;
mod paint;
mod real;
mod reruns;
mod seams;
