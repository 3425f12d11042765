<?php

declare(strict_types=1);

namespace Flow\Native;

/** @internal */
class Disk
{
    /**
     * Syncs files and directories, many at a time.
     *
     * @param list<string> $paths
     *
     * @return list<?string> for each, why it failed
     */
    public static function sync(array $paths): array {}
}
