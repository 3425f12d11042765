<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Extractor;

use Flow\ETL\Adapter\JSON\IO\Records\ArrayStart;
use Flow\ETL\Adapter\JSON\IO\Records\ReadOptions;
use Flow\ETL\Adapter\JSON\IO\Values\Shape;
use Flow\ETL\Foundation\Memory\Headroom;
use Flow\ETL\IO\Inference\SampleBudget;
use Flow\ETL\IO\Inference\SchemaInference;
use Flow\Native\JsonSampler;
use Generator;

/** @internal Has the extension find what a Sniffer that reads digits would. It gives up on anything unusual. */
final readonly class NativeSampler
{
    public SampleBudget $budget;

    private JsonSampler $sampler;

    public function __construct(
        private SchemaInference $inference,
        ReadOptions $options,
    ) {
        $this->budget = new SampleBudget($inference);
        $this->sampler = JsonSampler::start(json_encode([
            'max_depth' => $options->maxDepth,
            'longest_record' => $options->maxRecordBytes,
            'most_columns' => $options->maxColumns,
            'most_fields' => Shape::MAX_FIELDS,
        ], JSON_THROW_ON_ERROR));
    }

    /**
     * @param Generator<int, string> $chunks a file of lines, or the rest of one after the start of its array
     * @return bool false if it has given up
     */
    public function add(Generator $chunks, ?ArrayStart $array): bool
    {
        [$rows, $bytes] = $this->inference->unionByName ? [0, 0] : [$this->budget->rows, $this->budget->bytes];
        $this->sampler->begin(json_encode([
            'array' => $array?->description(),
            'rows' => max($this->inference->sampleSize - $rows, 0),
            'bytes' => max($this->inference->sampleBytes - $bytes, 0),
        ], JSON_THROW_ON_ERROR));

        $wantsMore = $this->sampler->add((string) $chunks->current());

        while ($wantsMore === true) {
            $chunks->next();
            $wantsMore = $this->sampler->add((string) $chunks->current());
        }

        $this->budget->rows += $this->sampler->rows();
        $this->budget->bytes += $this->sampler->bytes();
        $this->budget->filesWithRows += min($this->sampler->rows(), 1);

        return $wantsMore !== null;
    }

    /** @return ?array<array-key, Shape> by column; null also without rows, where a bad record may be to blame */
    public function shapes(): ?array
    {
        $places = $this->sampler->places();

        if ($this->budget->rows === 0 || !Headroom::allows(2 * Headroom::jsonTreeBytes($places))) {
            return null;
        }

        /** @var array{2: list<array{string, array<int, mixed>}>} $records */
        $records = json_decode($places, true, flags: JSON_THROW_ON_ERROR);
        $shapes = [];

        foreach ($records[2] as [$name, $place]) {
            $shapes[$name] = new Shape();
            $shapes[$name]->addCounted($place);
        }

        return $shapes;
    }
}
