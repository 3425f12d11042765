<?php

declare(strict_types=1);

namespace Flow\Native;

/** @internal */
class CsvExtractor
{
    /**
     * @param string $request JSON
     *
     * @return ?array{list<list<string>>, list<list<int>>, int, int, bool, bool} each column's telling cells, how many
     *     each stands for, rows, bytes, whether that is the whole file and whether it had no corrupted record;
     *     null if PHP must take the sample
     */
    public static function sample(string $request): ?array {}
}
