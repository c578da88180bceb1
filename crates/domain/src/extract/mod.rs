//! Reading a chat into a brief by rules alone.
