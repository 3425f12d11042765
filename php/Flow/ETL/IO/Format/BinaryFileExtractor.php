<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Format;

use Flow\ETL\Foundation\Exception\SourcePathException;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Extractor\Batches;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\FileExtractor;
use Flow\ETL\IO\Extractor\SourceFile;
use Flow\ETL\IO\Native\Description\ExpressionEncoder;
use Flow\ETL\IO\Native\Description\NoKernel;
use Flow\ETL\IO\Native\Run;
use Flow\ETL\IO\Stream\FileVersion;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Rows\Pieces;
use Flow\ETL\Values\Schema;
use Flow\Filesystem\Store\Disk;
use Flow\Native\Shape;
use Generator;

/**
 * What the readers of formats that seek share. A format sees each file as a local one, whatever store it is in.
 *
 * @internal
 */
abstract class BinaryFileExtractor extends FileExtractor implements NativeSource
{
    /** The latest file of a store that the engine cannot open. A single one is then fetched once for a plan. */
    private ?LocalCopy $fetched = null;

    /** @var array<string, FileVersion> by path: the files as this plan first saw them */
    private array $versions = [];

    public function nativeFile(SourceFile $file, Schema $body): NativeFile
    {
        return NativeFile::binary($file->path, $this->version($file));
    }

    public function nativeRefusal(Schema $body): ?string
    {
        return $this->isLocal() ? null : 'the files are not local, so each is fetched and then decoded';
    }

    public function open(Backend $backend, Resources $resources = new Resources()): static
    {
        $copy = parent::open($backend, $resources);
        $copy->versions = [];
        $copy->fetched = null;

        return $copy;
    }

    public function readRange(SourceFile $file, ?array $range, Schema $wanted, Backend $backend): Generator
    {
        [$from, $to] = $range ?? [0, PHP_INT_MAX];

        return Batches::window($this->readFile($file, $wanted, $backend), $from, $to - $from);
    }

    /** @return list<!Shape::Expr> the conjuncts that have kernels. The filter after the source applies them all */
    protected static function hints(Criteria $criteria): array
    {
        $hints = [];

        foreach ($criteria->conjuncts as $conjunct) {
            try {
                $hints[] = ExpressionEncoder::encode($conjunct);
            } catch (NoKernel) {
                continue;
            }
        }

        return $hints;
    }

    /** @return Generator<int, Rows> those of a scan that runs by itself, for a format that only the engine decodes */
    protected function scanned(FileScan $scan, Backend $backend): Generator
    {
        foreach ((new Run($scan, [], $this->resources()))->batches($scan->output) as $rows) {
            foreach ($backend->isNative() ? [$rows] : Pieces::of($rows) as $piece) {
                yield $piece->adoptedBy($backend);
            }
        }
    }

    protected function isLocal(): bool
    {
        return $this->store instanceof Disk;
    }

    /** Null for a file that can be read where it is. */
    protected function localCopy(string $path): ?LocalCopy
    {
        if (!$this->isLocal() && $this->fetched?->name !== $path) {
            // The last copy goes before the next is made.
            $this->fetched = null;
            $this->fetched = new LocalCopy($path, $this->inputs()->of($path));
        }

        return $this->fetched;
    }

    /** Pins a local file. */
    protected function version(SourceFile $file): FileVersion
    {
        return $this->versions[$file->path] ??=
            $file->version ?? FileVersion::of($file->path) ?? throw SourcePathException::missingFile($file->path);
    }
}
