<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Extractor;

use Flow\ETL\Adapter\JSON\IO\Records\Splitter;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\SourceFile;
use Flow\ETL\IO\Native\NativeSource;
use Flow\ETL\IO\Stream\Input;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/** Reads files with a JSON value on each line. */
final class JsonLinesExtractor extends RecordExtractor implements NativeSource
{
    private const START_BYTES = 256;

    /** @internal */
    public function nativeScan(Criteria $criteria): JsonScan|string
    {
        $scan = new JsonScan($this, $criteria);

        return $scan->refusal() ?? $scan;
    }

    /**
     * The body columns of the whole lines in a byte range. Yields the rows before a bad record, then throws.
     *
     * @internal
     * @return Generator<int, Rows>
     */
    public function readRange(SourceFile $file, int $start, int $end, Schema $wanted, Backend $backend): Generator
    {
        return $this->opened()->readRecords($file, $start, $end, $wanted, $backend);
    }

    /** @internal */
    public function isDocument(Input $input): bool
    {
        // With a pointer, an array on each line is what the user may have meant.
        return $this->options()->pointer === null && Splitter::isDocument($input->read(self::START_BYTES, 0));
    }

    protected function plainExtensions(): array
    {
        return ['jsonl', 'ndjson', 'json'];
    }
}
