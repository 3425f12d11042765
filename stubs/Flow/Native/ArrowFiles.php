<?php

declare(strict_types=1);

namespace Flow\Native;

/** @internal */
class ArrowFiles
{
    /**
     * @param list<string> $paths
     *
     * @return list<string> the columns and the rows of each, or its error, in JSON
     */
    public static function describe(array $paths, int $threads): array {}
}
