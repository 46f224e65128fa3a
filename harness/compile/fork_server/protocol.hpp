// PEST fills the request file and sends one byte; the server replies with the exit status, as an int.
#pragma once

namespace pest::fork_server {

constexpr int socket_descriptor = 3;
constexpr int request_descriptor = 4;

// A request is a list of entries, each a tag, a text and a NUL.
constexpr char folder_tag = 'f';
constexpr char library_tag = 'l'; // its main is run in place of the program's
constexpr char variable_tag = 'v';
constexpr char word_tag = 'w';

constexpr int cannot_run = 127;

} // namespace pest::fork_server
