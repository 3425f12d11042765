<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Extractor;

use Flow\ETL\Adapter\CSV\IO\Records\Block;
use Flow\ETL\Adapter\CSV\IO\Records\BlockReader;
use Flow\ETL\Adapter\CSV\IO\Records\CSVFile;
use Flow\ETL\Adapter\CSV\IO\Records\ReadOptions;

/** @internal Reads a block at a time, so a sample of any length takes little memory. */
final readonly class PhpSampler implements Sampler
{
    /** @param bool $releases whether nothing reads the sampled bytes again */
    public function __construct(
        private ReadOptions $options,
        private bool $releases = false,
    ) {}

    public function sample(CSVFile $file, array $columns, int $rows, int $bytes): Sample
    {
        $reader = new BlockReader($file, array_keys($file->header), $this->options);
        $taken = 0;
        $clean = true;
        $end = null;

        $blocks = $reader->read($file->dataOffset, $file->size, $this->releases);

        foreach ($blocks as $block) {
            [$count, $end] = self::cut(
                $block,
                $rows - $taken,
                $file->dataOffset + min($bytes, $file->size - $file->dataOffset),
            );
            $taken += $count;
            $firstBad = $block->badRecords[0] ?? null;
            $clean = $clean && ($firstBad === null || $end !== null && $firstBad->offset >= $end);

            foreach ($block->columns as $position => $cells) {
                $columns[$position]->add(array_slice($cells, 0, $count));
            }

            if ($end !== null) {
                break;
            }
        }

        $isComplete = $end === null || $file->input->read(1, $end) === '';
        $end ??= $blocks->getReturn();

        return new Sample($taken, $end - $file->dataOffset, $isComplete, $clean);
    }

    /** @return array{int, null|int} how many of the block's rows belong to the sample, and its end if that is here */
    private static function cut(Block $block, int $rows, int $offset): array
    {
        $count = count($block->texts);

        if ($count >= $rows) {
            foreach ($block->offsets() as $row => $start) {
                $end = $start + strlen($block->texts[$row]);

                if (($row + 1) >= $rows && $end >= $offset) {
                    return [$row + 1, $end];
                }
            }
        }

        return [$count, null];
    }
}
