package undercover

import (
	"encoding/json"
	"fmt"

	"parlor/domain"
)

// Patch is a JSON object with some of the fields of Settings. Those that it leaves out stay as they are.
type Patch []byte

// Over returns the settings with the patch's changes. With words of their own, the host becomes a judge.
func (p Patch) Over(s Settings, supplied *Words) (Settings, error) {
	if supplied != nil {
		s.Judge = true
	}
	if len(p) == 0 {
		return s, nil
	}
	if err := json.Unmarshal(p, &s); err != nil {
		return Settings{}, fmt.Errorf("patching the settings: %w", err)
	}
	if supplied != nil && !s.Judge {
		return Settings{}, domain.BadField("words", "api.wordsNeedJudge")
	}
	return s, nil
}

// Count is a number of undercovers. It is 0 for the recommended number, which a patch asks for with null.
type Count int

// UnmarshalJSON implements json.Unmarshaler.
func (c *Count) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		*c = 0
		return nil
	}
	var count int
	if err := json.Unmarshal(data, &count); err != nil || count < 1 {
		return domain.BadField("undercovers", "api.undercoversRangeOrNull", "Most", MaxUndercovers)
	}
	*c = Count(count)
	return nil
}
