<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Loader;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Loader\TextEncoder;

/** Writes files with a JSON object on each line. */
final class JsonLinesLoader extends RecordLoader
{
    /** A record must stay on its line, so JSON_PRETTY_PRINT is ignored. */
    public function withFlags(int $flags): static
    {
        return parent::withFlags($flags & ~JSON_PRETTY_PRINT);
    }

    public function withRowsInNewLines(bool $putRowsInNewLines): never
    {
        throw new InvalidArgumentException(
            'JSON lines always has one row on each line. Remove withRowsInNewLines(), or use to_json().',
        );
    }

    protected function encoder(): TextEncoder
    {
        return new LinesEncoder(new RecordEncoder($this->options()));
    }
}
