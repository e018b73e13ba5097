package replay

import (
	"encoding/json"
	"iter"
	"math"
	"time"

	"parlor/domain"
)

// Step is one event as a host may read it.
type Step struct {
	Version int64     `json:"version" jsonschema:"required" doc:"The view's version after this event. In a match from before format 3, the first may be above 1"`
	Type    string    `json:"type" jsonschema:"required" doc:"Such as MatchCreated or, from the room, PlayerJoined, PlayerRejoined, PeopleErased and MatchesErased"`
	At      time.Time `json:"at" jsonschema:"required"`
	// Data lacks whatever is secret, and is empty if the whole event is Withheld.
	Data     json.RawMessage `json:"data" jsonschema:"required,type=object" doc:"The event with its names and texts; empty if it is withheld"`
	Withheld bool            `json:"withheld,omitempty"`
	Sentence string          `json:"sentence" jsonschema:"required" doc:"For people to read. Its wording may change."`
}

// Step returns the event of one version.
func (h *History) Step(version int64) (Step, error) {
	if err := h.check("version", version); err != nil {
		return Step{}, err
	}
	version = max(version, h.first)
	f := h.FactAt(version)
	step := Step{
		Version:  version,
		Type:     f.Event.EventType(),
		At:       f.At(),
		Data:     json.RawMessage("{}"),
		Sentence: h.Sentence(version),
	}
	shown, ok := h.present.Disclose(f.Event)
	step.Withheld = !ok
	if step.Withheld {
		return step, nil
	}
	encode := h.narrator.Encode
	if encode == nil {
		encode = EncodeEvent
	}
	data, err := encode(shown)
	if err != nil {
		return Step{}, err
	}
	step.Data = data
	return step, nil
}

// Steps yields a stream's events after a version, up to its last when the call
// began. It reads a page at a time, so a slow client holds nothing up. An error
// is the last thing yielded.
func (r Reader) Steps(after int64) iter.Seq2[Step, error] {
	return func(yield func(Step, error) bool) {
		page := stepPage{through: after, last: math.MaxInt64}
		for {
			next, err := Read(r, page.next)
			if err != nil {
				yield(Step{}, err)
				return
			}
			page = next
			for _, step := range page.steps {
				if !yield(step, nil) {
					return
				}
			}
			if page.through >= page.last {
				return
			}
		}
	}
}

// stepPage is some of the steps that Steps yields.
type stepPage struct {
	steps []Step
	// through is the version that the page reaches, and last the one that all pages will.
	through int64
	last    int64
}

// next reads the page that follows.
func (p stepPage) next(h *History) (stepPage, error) {
	const pageSize = 1000
	page := stepPage{through: max(p.through, h.first-1), last: min(p.last, h.Versions())}
	for page.through < page.last && len(page.steps) < pageSize {
		page.through++
		step, err := h.Step(page.through)
		if err != nil {
			return stepPage{}, err
		}
		page.steps = append(page.steps, step)
	}
	return page, nil
}

// EncodeEvent adds to a disclosed event's JSON the texts that the vault holds for it.
func EncodeEvent(event domain.Event) (json.RawMessage, error) {
	data, err := json.Marshal(event)
	vaulted, ok := event.(domain.Vaulted)
	if err != nil || !ok {
		return data, err
	}
	texts := map[string]string{}
	_, fields := vaulted.Vault()
	for name, text := range fields {
		if *text != "" {
			texts[name] = *text
		}
	}
	more, err := json.Marshal(texts)
	switch {
	case err != nil || len(texts) == 0:
		return data, err
	case string(data) == "{}":
		return more, nil
	}
	data[len(data)-1] = ','
	return append(data, more[1:]...), nil
}
