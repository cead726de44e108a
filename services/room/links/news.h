/* What has happened to entities, queued for the game's scripts.
 *
 * A script may spawn, move and release anything, so it never runs inside a behaviour. Behaviours
 * leave news here, and rules/ hands it on between ticks. The queue is empty after each flush. */
#pragma once
#include "world/world.h"

typedef struct rw_scene rw_scene;

typedef enum {
    RW_NEWS_ACTIVATED, /* and its behaviours have started */
    RW_NEWS_RETIRED,   /* it is released once this has been handed on */
    RW_NEWS_HIT,       /* it is a projectile, and struck `other` */
    RW_NEWS_DAMAGED,   /* by `amount`, from `other` if that is known */
    RW_NEWS_DIED,      /* its health ran out, from `other` if that is known */
    RW_NEWS_ENTERED,   /* it is a zone, and `other` came in */
    RW_NEWS_EXITED,    /* it is a zone, and `other` went out or was released */
    RW_NEWS_ARRIVED,   /* at the end of its path, or where it was going */
    RW_NEWS_SPAWNED,   /* it is a spawner or a turret, and made `other` */
    RW_NEWS_KICKED,    /* of no entity: a script has kicked the player whose number is `other` */
} rw_news_kind;

/* Either entity may have been released by the time that this is read. */
typedef struct {
    rw_news_kind kind;
    uint64_t self, other;
    double amount;
} rw_news;

typedef RW_VEC(rw_news) rw_news_queue;

/* News of a prefab with no script is left out. */
void rw_news_tell(rw_scene *scene, rw_news_kind kind, const rw_entity *self, uint64_t other,
                  double amount);
/* Releases the entity later in this flush, after its script has heard the news before this.
 * Harmless if it is retiring already. */
void rw_news_retire(rw_scene *scene, const rw_entity *entity);
