#include "links/news.h"

#include "links/scene.h"

void rw_news_tell(rw_scene *scene, rw_news_kind kind, const rw_entity *self, uint64_t other,
                  double amount) {
    if (self->prefab->script)
        RW_PUSH(scene->news, (rw_news){kind, self->id, other, amount});
}

void rw_news_retire(rw_scene *scene, const rw_entity *entity) {
    if (entity->retiring)
        return;
    rw_world_retire(&scene->world, entity);
    RW_PUSH(scene->news, (rw_news){RW_NEWS_RETIRED, entity->id});
}
