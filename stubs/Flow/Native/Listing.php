<?php

declare(strict_types=1);

namespace Flow\Native;

/** @internal */
class Listing
{
    /**
     * @param list<string> $directories
     *
     * @return list<?array{list<string>, list<string>}> the files and directories in each, or null if it is unreadable
     */
    public static function read(array $directories, int $threads): array {}
}
