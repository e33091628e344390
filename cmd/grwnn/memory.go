package main

// The process is the command's own, so it may tune the C allocator for training.
import _ "github.com/grwnn/grwnn/internal/xla/backend/keepmemory"
