package live

import (
	"time"

	"parlor/domain"
)

// Sink takes frames. Its methods run on the engine's loop, and must not wait.
type Sink interface {
	// Wants reports whether anyone is there for a topic's frames.
	Wants(topic string) bool
	Publish(Frame)
	// Refresh says that these topics may have changed without a frame. What is held of
	// them may show erased texts, and must be fetched anew before it is served again.
	Refresh(topics []string)
}

// publish takes only the public's view, so no secret can reach a stream.
func publish(sinks []Sink, game domain.Aggregate, now time.Time) {
	view := game.View(domain.Viewer{}, now)
	topic := view.Mark().Topic
	if topic == "" {
		return
	}
	var frame Frame
	for _, sink := range sinks {
		if !sink.Wants(topic) {
			continue
		}
		if frame.Data == nil {
			encoded, err := Encode(view, now)
			if err != nil {
				panic(err) // The engine puts the game on hold and logs why.
			}
			frame = encoded
		}
		sink.Publish(frame)
	}
}
