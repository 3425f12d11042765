<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Format;

use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\FileExtractor;
use Flow\ETL\IO\Extractor\Places;
use Flow\ETL\IO\Extractor\SourceFile;
use Flow\ETL\IO\Extractor\Statistics;
use Flow\ETL\IO\Text\Compression;
use Flow\ETL\IO\Text\Encoding;
use Flow\ETL\IO\Text\Input;
use Flow\ETL\IO\Text\TextInput;
use Flow\ETL\Values\Cardinality;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * What the readers of text formats share. A format sees each file as its text: unpacked, decoded, and from any store.
 *
 * @internal
 */
abstract class TextFileExtractor extends FileExtractor
{
    /** @internal */
    public function appliesOffset(): bool
    {
        return false;
    }

    /**
     * @internal
     *
     * @param ?array{int, int} $range bytes that hold whole records; null for all
     *
     * @return Generator<int, Rows>
     */
    abstract public function readRange(SourceFile $file, ?array $range, Schema $wanted, Backend $backend): Generator;

    /**
     * @internal
     *
     * @param list<SourceFile> $files the one that the engine is about to read, and those that it is sure to read next
     */
    public function readAhead(array $files): void
    {
        $paths = array_map(static fn(SourceFile $file): array => [$file->path, $file->version], $files);
        $this->inputs()->readAhead($paths, $this->resources());
    }

    /** @internal */
    public function countsLines(): bool
    {
        return $this->hasPlaces();
    }

    public function statistics(): Statistics
    {
        $source = $this->opened();
        $files = $source->files(new Criteria());
        $bytes = $source->storedBytes($files);
        $packed = array_filter($files, static fn(SourceFile $file): bool => Compression::ofName($file->path) !== null);

        return new Statistics(
            $source->estimateRows(count($files), $packed === [] ? $bytes : null),
            $bytes === null ? null : Cardinality::exact($bytes),
        );
    }

    /** The encoding of files without a byte order mark: any that mbstring knows, or Windows-1250 to 1258. */
    public function withEncoding(string $encoding): static
    {
        $this->decodeFrom(Encoding::named($encoding));

        return $this;
    }

    /**
     * @param positive-int $length
     * @param bool $releases whether this is the pass that makes rows, so that a stream may forget what has been read
     *
     * @return Generator<int, string> a range of a text, in pieces
     */
    protected static function chunks(Input $input, int $offset, int $end, int $length, bool $releases): Generator
    {
        while ($offset < $end && ($chunk = $input->read(min($length, $end - $offset), $offset)) !== '') {
            $offset += strlen($chunk);

            if ($releases) {
                $input->release($offset);
            }

            yield $chunk;
        }
    }

    /** @param ?int $bytes the length of all the files' text, if that is known */
    protected function estimateRows(int $files, ?int $bytes): ?Cardinality
    {
        return null;
    }

    final protected function extensions(): array
    {
        return array_merge(...array_map(Compression::extensionsOf(...), $this->plainExtensions()));
    }

    protected function input(SourceFile $file): Input
    {
        return new TextInput($this->inputs()->of($file->path, $file->version));
    }

    /** The columns that a format's reader gives for these: with the offset and the line of each row, if those are wanted. */
    protected function placed(Schema $wanted): Schema
    {
        return $this->hasPlaces() ? $wanted->add(...Places::withinFile()) : $wanted;
    }

    /** @return list<string> without the dot: the files that a directory stands for, packed or not */
    abstract protected function plainExtensions(): array;

    final protected function readFile(SourceFile $file, Schema $wanted, Backend $backend): Generator
    {
        return $this->readRange($file, null, $wanted, $backend);
    }
}
