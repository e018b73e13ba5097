package http

import "parlor/http/internal/web"

// Privacy is what the privacy page must be told about a server.
type Privacy = web.Privacy
