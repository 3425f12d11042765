<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Loader;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Format\NameGuard;
use Flow\ETL\IO\Format\TextEncoder;
use Flow\ETL\Values\Schema;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;

/** Writes files with a JSON object on each line. */
final class JsonLinesLoader extends RecordLoader
{
    /** @param string|Path|resource $path */
    public function __construct(mixed $path, Filesystem $filesystem = new NativeLocalFilesystem())
    {
        parent::__construct($path, $filesystem);
        NameGuard::check($this->path, 'JSON lines', 'jsonl', 'ndjson', 'json');
    }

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

    protected function encoder(Schema $body): TextEncoder
    {
        return new LinesEncoder(new RecordEncoder($this->options()));
    }
}
