<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Arrow\IO;

use ArrayObject;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\SourceFile;
use Flow\ETL\IO\Extractor\Statistics;
use Flow\ETL\IO\Format\ColumnarExtractor;
use Flow\ETL\IO\Format\LocalCopy;
use Flow\ETL\Values\Cardinality;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\Extension;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Schema;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;
use Flow\Native\ArrowFiles;
use Flow\Native\Shape;

/** Reads Arrow IPC files and streams, matching their columns by name. The extension decodes them on every backend. */
final class ArrowExtractor extends ColumnarExtractor
{
    private int $maxBatchBytes = 1 << 30;

    /** @var ArrayObject<int, ?LocalCopy> that of a stream which can be read only once. The copies of this source share it */
    private ArrayObject $kept;

    /**
     * @internal
     *
     * @param string|Path|resource $path
     */
    public function __construct(mixed $path, Filesystem $filesystem = new NativeLocalFilesystem())
    {
        Extension::require('Reading Arrow');
        parent::__construct($path, $filesystem);
        /** @var ArrayObject<int, ?LocalCopy> */
        $this->kept = new ArrayObject();
    }

    /** The most that the wanted columns of one record batch may take, once unpacked; 1 GiB by default. */
    public function withMaxBatchBytes(int $maxBatchBytes): self
    {
        $this->maxBatchBytes = $maxBatchBytes > 0
            ? $maxBatchBytes
            : throw new InvalidArgumentException(
                "The limit of withMaxBatchBytes() must be at least 1, but is {$maxBatchBytes}.",
            );

        return $this;
    }

    public function statistics(): Statistics
    {
        if (!$this->isLocal()) {
            return new Statistics();
        }

        $files = $this->files(new Criteria(columns: []));

        return new Statistics(
            Cardinality::exact($this->rowsIn(array_column($files, 'path'))),
            Cardinality::exact((int) $this->storedBytes($files)),
        );
    }

    /**
     * @internal
     *
     * @return array{arrow: !Shape::ArrowReadOptions}
     */
    public function nativeOptions(Schema $body, Schema $output, Criteria $criteria): array
    {
        return ['arrow' => [
            'fields' => NativeType::fields($output),
            'offset' => $criteria->offset,
            'limit' => $criteria->limit,
            'known_names' => $this->knownNames(),
            'is_inferred' => $this->isInferred(),
            'max_batch_bytes' => $this->maxBatchBytes,
        ]];
    }

    protected function alone(SourceFile $file, Schema $stored, Backend $backend): self
    {
        return (new self($file->path))
            ->withMaxBatchBytes($this->maxBatchBytes)
            ->only($file)
            ->withSchema($stored)
            ->open($backend, $this->resources());
    }

    protected function describe(array $paths, int $threads): array
    {
        return ArrowFiles::describe($paths, $threads);
    }

    protected function extensions(): array
    {
        return ['arrow', 'arrows', 'feather', 'ipc'];
    }

    protected function isLocal(): bool
    {
        return parent::isLocal() && $this->isRepeatable();
    }

    protected function localCopy(string $path): ?LocalCopy
    {
        return $this->isRepeatable() ? parent::localCopy($path) : ($this->kept[0] ??= parent::localCopy($path));
    }
}
