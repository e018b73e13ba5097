package democracy

import "strings"

// SeasonTitle is the name for people of the season with this stream id.
func SeasonTitle(id string) string { return "Democracy, season " + strings.TrimPrefix(id, Alias+"-") }
