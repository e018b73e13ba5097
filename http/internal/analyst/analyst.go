// Package analyst is the analysts' page and API, and the tokens that open them.
package analyst

import (
	"errors"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain/operator"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
	"parlor/projections/analyst"
)

const analystPath = "/analyst"

var operatorRef = engine.OrNew(operator.Kind, operator.StreamID)

// Area is the analysts' part of the site.
type Area struct {
	*web.Site
	games   web.Games
	service *analyst.Service
}

// New reads the site's statistics.
func New(site *web.Site, games web.Games) *Area {
	return &Area{Site: site, games: games, service: analyst.NewService(site.Stats, site.Log)}
}

// readOperator returns what a function makes of the operator's stream, which is empty until a token is stored.
func readOperator[T any](c echo.Context, e *engine.Engine, read func(*operator.Game) T) (T, error) {
	value, err := engine.Read(web.Context(c), e, operatorRef, func(g *operator.Game, _ time.Time) (T, error) {
		return read(g), nil
	})
	if errors.Is(err, engine.ErrNoStream) {
		return read(&operator.Game{}), nil
	}
	return value, err
}
