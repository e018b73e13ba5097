package index

import (
	"context"
	"fmt"

	"parlor/domain/games"
	"parlor/domain/match"
	"parlor/eventstore"
	"parlor/eventstore/engine"
)

var kinds = engine.NewCatalog(games.Kinds()...)

// Previous is the id of the match that this one is a rematch of, or "". It reads one event.
func Previous(ctx context.Context, log *eventstore.Reader, id string) (string, error) {
	stream, err := log.Stream(ctx, id)
	if err != nil {
		return "", err
	}
	for fact, err := range kinds.Facts(ctx, log, stream, 1) {
		if err != nil {
			return "", err
		}
		if created, ok := fact.Event.(*match.MatchCreated); ok {
			return created.Previous, nil
		}
	}
	return "", fmt.Errorf("stream %s is no match", id)
}
