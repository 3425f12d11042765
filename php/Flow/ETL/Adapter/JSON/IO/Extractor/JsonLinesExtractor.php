<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Extractor;

use Flow\ETL\Adapter\JSON\IO\Records\Splitter;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\SourceFile;
use Flow\ETL\IO\Format\NativeFile;
use Flow\ETL\IO\Format\NativeSource;
use Flow\ETL\IO\Text\Input;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Native\Shape;

/** Reads files with a JSON value on each line. */
final class JsonLinesExtractor extends RecordExtractor implements NativeSource
{
    private const START_BYTES = 256;

    public function nativeFile(SourceFile $file, Schema $body): ?NativeFile
    {
        $input = $this->input($file);

        return $this->isDocument($input) ? null : NativeFile::text($file->path, $input, [0, $input->size()]);
    }

    /** @return array{json: !Shape::JsonExtractor} */
    public function nativeOptions(Schema $body, Schema $output, Criteria $criteria): array
    {
        $known = $this->knownKeys();

        return ['json' => [
            'fields' => NativeType::fields($output),
            'readings' => array_map(static fn(Definition $column): array => JsonScan::reading(
                $column->type(),
                isInferred: $known !== null,
            ), $body->all()),
            'skipped' => array_values(array_diff($known ?? $this->schema()->names(), $body->names())),
            'allows_other_names' => $known === null,
            'max_depth' => $this->options()->maxDepth,
            'longest_record' => $this->options()->maxRecordBytes,
        ]];
    }

    public function nativeRefusal(Schema $body): ?string
    {
        foreach ($body->all() as $column) {
            if (!JsonScan::hasParser($column->type())) {
                return "values of type {$column->type()->toString()} have no native parser";
            }
        }

        return match (true) {
            $this->options()->pointer !== null => 'a pointer needs the PHP parser',
            !mb_check_encoding($this->schema()->names(), 'UTF-8') => 'a column name is not UTF-8',
            default => null,
        };
    }

    protected function isDocument(Input $input): bool
    {
        // With a pointer, an array on each line is what the user may have meant.
        return $this->options()->pointer === null && Splitter::isDocument($input->read(self::START_BYTES, 0));
    }

    protected function plainExtensions(): array
    {
        return ['jsonl', 'ndjson', 'json'];
    }
}
