<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Files;

use Flow\ETL\Adapter\Delta\Protocol\Field;
use Flow\ETL\IO\Format\FileWrite;
use Flow\ETL\IO\Layout\Commit\StagedWrite;
use Flow\ETL\IO\Loader\WriteLayout;
use Flow\ETL\IO\Native\Answer;
use Flow\ETL\IO\Native\Description\Plan;
use Flow\ETL\IO\Native\Part;
use Flow\ETL\IO\Native\Request;

/**
 * A native write of Parquet files into a local directory, under names of the engine's choice.
 *
 * @internal
 */
final readonly class ParquetWrite implements Part
{
    /**
     * @param list<Field> $fields those of the layout's body
     * @param bool $passesOn whether anything after the write wants its rows
     */
    public function __construct(
        private StagedWrite $staging,
        private string $uri,
        private array $fields,
        private WriteLayout $layout,
        private bool $passesOn = false,
    ) {}

    public function answer(Request $request): Answer
    {
        return FileWrite::stage($this->staging, $request);
    }

    public function description(): string
    {
        return Plan::step([
            'write' => [
                'format' => ['parquet' => [
                    'fields' => array_map(static fn(Field $field): array => $field->native(), $this->fields),
                    'codec' => 'snappy',
                    'row_group_bytes' => 32 << 20,
                    'page_bytes' => 128 << 10,
                    'page_rows' => 20_000,
                    'dictionary' => true,
                    'version' => 1,
                ]],
                'stream' => false,
                'has_no_rows' => false,
                'layout' => [
                    'destination' => $this->uri,
                    'keys' => $this->layout->partitionIndexes,
                    'body' => $this->layout->bodyIndexes,
                    'max_rows_per_file' => $this->layout->maxRowsPerFile,
                    'pass_on' => $this->passesOn,
                ],
            ],
        ]);
    }
}
