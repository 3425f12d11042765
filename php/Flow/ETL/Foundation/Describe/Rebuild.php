<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Describe;

/** Turns descriptions back into objects. */
final class Rebuild
{
    public function from(Description $description): Describable
    {
        // @mago-expect analysis:possibly-static-access-on-interface -- a description names the class of an object
        return $description->class::fromDescription($description->data, $this);
    }
}
