<?php

declare(strict_types=1);

namespace Flow\Native;

/** @internal */
class CsvExtractor
{
    /**
     * @param string $request JSON
     *
     * @return ?array{list<list<string>>, int, int, bool} cells, rows, bytes and whether that is the whole file; null
     *                                                    if PHP must take the sample
     */
    public static function sample(string $request): ?array {}
}
