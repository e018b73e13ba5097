//go:build !unix

package hub

import "net/http"

// hijack declines: only Unix has the non-blocking writes that a socket needs.
func hijack(http.ResponseWriter, *http.Request) (client, bool) { return nil, false }
