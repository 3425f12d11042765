<?php

declare(strict_types=1);

namespace Flow\CLI\Files;

use Flow\CLI\Console\UsageException;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\IO\Layout\Listing\TableFormat;
use Flow\ETL\IO\Stream\Endpoint;
use Flow\Filesystem\Path\Address;
use Flow\Filesystem\Stream\Handle;

use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\files;

/** @internal A file, pattern, dataset or stream that was named on the command line. */
final class InputFile
{
    private const SNIFFED_BYTES = 1024;

    private readonly string $location;

    private readonly Endpoint $endpoint;

    /** The file goes away with this object. */
    private ?Handle $copy = null;

    public function __construct(
        private readonly string $name,
    ) {
        $this->location = match ($name) {
            '' => throw new UsageException('The name of the input is empty.'),
            '-' => 'php://stdin',
            default => $name,
        };
        $this->endpoint = new Endpoint($this->location);
    }

    public function isStream(): bool
    {
        return $this->endpoint->isNameless();
    }

    public function path(): string
    {
        return $this->copy?->path() ?? $this->location;
    }

    /** A path on the disk, for a reader that seeks or reads twice. Anything else is copied there first. */
    public function localPath(): string
    {
        if ($this->copy === null && ($this->isStream() || !$this->endpoint->path->isLocal())) {
            $copy = Handle::temporary();

            foreach ($this->endpoint->blocks() as $block) {
                $copy->write($block);
            }

            $copy->flush();
            $this->copy = $copy;
        }

        return $this->copy?->path() ?? $this->endpoint->path->path();
    }

    public function content(): string
    {
        return implode('', iterator_to_array($this->endpoint->blocks(), false));
    }

    /** A message that names the copy then names the original. */
    public function renamedIn(string $message): string
    {
        $name = $this->name === '-' ? 'standard input' : Address::shown($this->name);

        return (
            $this->copy === null
                ? $message
                : str_replace(["file://{$this->path()}", "file:/{$this->path()}", $this->path()], $name, $message)
        );
    }

    /** By the name if it tells, or else by the files of a dataset, or else by the first bytes. */
    public function format(): FileFormat
    {
        $isOne = $this->isStream() || Endpoint::isWeb($this->endpoint->path);
        $named = FileFormat::ofName($this->location);

        if (!$isOne && ($named === null || is_dir($this->location)) && self::isDeltaTable($this->endpoint)) {
            return FileFormat::Delta;
        }

        if ($named !== null) {
            return $named;
        }

        return $isOne ? $this->sniff($this->localPath()) : $this->ofDataset();
    }

    public static function isDeltaTable(Endpoint $place): bool
    {
        return TableFormat::at(rtrim($place->path->location(), '/'), $place->store) === TableFormat::Delta;
    }

    private function ofDataset(): FileFormat
    {
        [$formats, $first] = [[], null];

        foreach (data_frame()->read(files($this->location))->select('path') as $file) {
            $first ??= (string) $file['path'];
            $format = FileFormat::ofName((string) $file['path']);
            // One reader takes both.
            $format = $format === FileFormat::Tsv ? FileFormat::Csv : $format;
            $formats += $format === null ? [] : [$format->value => $format];
        }

        if (count($formats) > 1) {
            throw $this->unknown('it has ' . implode(' and ', array_keys($formats)) . ' files');
        }

        return (
            array_pop($formats) ?? $this->sniff(
                $first ?? throw new RuntimeException('No file matches "' . Address::shown($this->name) . '".'),
            )
        );
    }

    private function sniff(string $path): FileFormat
    {
        $start = '';

        foreach ((new Endpoint($path))->blocks() as $block) {
            $start .= $block;

            if (strlen($start) >= self::SNIFFED_BYTES) {
                break;
            }
        }

        $start = substr($start, 0, self::SNIFFED_BYTES);

        if (str_starts_with($start, "\x1F\x8B") && extension_loaded('zlib') && is_file($path)) {
            $start = (string) file_get_contents("compress.zlib://{$path}", length: self::SNIFFED_BYTES);
        }

        return FileFormat::ofContent($start) ?? throw $this->unknown('neither its name nor its first bytes say');
    }

    private function unknown(string $reason): UsageException
    {
        return new UsageException(sprintf(
            'Cannot tell the format of "%s": %s. Give --input-file-format, with one of %s.',
            Address::shown($this->name),
            $reason,
            FileFormat::names(),
        ));
    }
}
