<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Heartbeat;

use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\IO\Extractor\CompositeSource;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\FileExtractor;
use Flow\ETL\IO\Extractor\FileSource;
use Flow\ETL\IO\Extractor\Sources;
use Flow\ETL\Planning\Physical\Scan;
use Flow\Filesystem\Path\Address;

/**
 * How much of one scan has been read.
 *
 * @internal
 */
final class SourceGauge
{
    public readonly string $label;

    /** Of the files that the engine opened by itself. */
    public int $nativeBytes = 0;

    public int $rows = 0;

    /** False until it is asked for, since that takes a system call for each file. */
    private int|false|null $totalBytes = false;

    public function __construct(
        private readonly Scan $scan,
    ) {
        $this->label = $scan->label();
    }

    public function bytesRead(): int
    {
        [$plain, $streamed] = [0, 0];

        foreach (Sources::within($this->scan->extractor) as $source) {
            if ($source instanceof FileExtractor) {
                $plain += $source->bytesRead(isPlain: true);
                $streamed += $source->bytesRead(isPlain: false);
            }
        }

        // PHP reads only byte ranges that the engine has been through already.
        return min($streamed + max($plain, $this->nativeBytes), $this->totalBytes() ?? PHP_INT_MAX);
    }

    public function location(): ?string
    {
        $source = $this->scan->extractor;

        return $source instanceof FileSource ? Address::shown($source->uri()) : null;
    }

    public function totalBytes(): ?int
    {
        try {
            return $this->totalBytes === false ? ($this->totalBytes = $this->measure()) : $this->totalBytes;
        } catch (Exception) {
            // The scan reports what is wrong with its files when it gets to them.
            return $this->totalBytes = null;
        }
    }

    private function measure(): ?int
    {
        $total = 0;

        foreach (Sources::within($this->scan->extractor) as $source) {
            $criteria = $source === $this->scan->extractor ? $this->scan->criteria : new Criteria();
            $bytes = match (true) {
                $source instanceof FileExtractor => $source->storedBytes($source->files($criteria)),
                $source instanceof CompositeSource && $source->sources() !== [] => 0,
                default => null,
            };

            if ($bytes === null) {
                return null;
            }

            $total += $bytes;
        }

        return $total;
    }
}
