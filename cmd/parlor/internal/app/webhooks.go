package app

import (
	"parlor/http/games"
	"parlor/projections/delivery"
	"parlor/templates/locale"
)

func (a *App) newCourier() *delivery.Courier {
	return delivery.New(delivery.Config{
		Engine:     a.Engine,
		Catalog:    Catalog,
		Log:        a.Log,
		Announcers: games.All.Announcers(),
		IsTopic:    games.All.IsTopic,
		Allow:      a.Options.WebhookAllow,
		Words:      func(tag string) delivery.Words { return locale.Named(tag) },
		MayPost:    func() bool { return a.node == nil || a.node.Cluster.Leading() },
	})
}
