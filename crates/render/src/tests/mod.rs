mod build;
mod chinese;
mod english;
mod extremes;
mod files;
mod geometry;
mod package;
mod templated;
