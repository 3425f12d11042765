<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Parquet\IO\Extractor;

use Flow\ETL\IO\Extractor\Batches;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\SourceFile;
use Flow\ETL\IO\Native\Description\ExpressionEncoder;
use Flow\ETL\IO\Native\Description\NoKernel;
use Flow\ETL\IO\Native\FileScan;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\NativeType;
use Flow\Native\Shape;
use Generator;

/**
 * The native reader's view of a Parquet source.
 *
 * @internal
 */
final class ParquetScan extends FileScan
{
    public function __construct(
        private readonly ParquetExtractor $extractor,
        Criteria $criteria,
        private readonly Limits $limits,
    ) {
        parent::__construct($extractor, $criteria);
    }

    /** @return array{parquet: !Shape::ParquetReadOptions} */
    protected function options(): array
    {
        $conjuncts = [];

        foreach ($this->criteria->conjuncts as $conjunct) {
            try {
                $conjuncts[] = ExpressionEncoder::encode($conjunct);
            } catch (NoKernel) {
                // It skips nothing then, and the filter after the source still applies it.
                continue;
            }
        }

        /** @var !Shape::ParquetLimits $limits */
        $limits = $this->limits->values;

        return ['parquet' => [
            'fields' => NativeType::fields($this->output),
            'conjuncts' => $conjuncts,
            'offset' => $this->criteria->offset,
            'limit' => $this->criteria->limit,
            'limits' => $limits,
            'known_names' => $this->extractor->knownNames(),
            'is_inferred' => $this->extractor->isInferred(),
        ]];
    }

    public function steps(): array
    {
        return [];
    }

    /** @return !Shape::ParquetFile */
    protected function describe(SourceFile $file): array
    {
        return [
            'path' => base64_encode($file->path),
            'version' => $this->extractor->version($file)->description(),
            'columns' => [...array_fill(0, count($this->body->all()), ['body' => null]), ...$this->constants($file)],
        ];
    }

    protected function read(SourceFile $file, ?array $range, Backend $backend): Generator
    {
        [$from, $to] = $range ?? [0, PHP_INT_MAX];

        return Batches::window($this->extractor->readFile($file, $this->body, $backend), $from, $to - $from);
    }
}
