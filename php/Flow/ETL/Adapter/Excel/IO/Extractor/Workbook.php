<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Excel\IO\Extractor;

use Closure;
use Exception;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SourcePathException;
use Flow\ETL\IO\Extractor\SourceFile;
use Flow\ETL\IO\Format\LocalCopy;
use Flow\ETL\IO\Stream\FileVersion;
use Flow\Filesystem\Path\Address;
use Flow\Native\Shape;
use Flow\Native\Sheet;

/**
 * One state of one file, which the extension can open any number of times.
 *
 * @internal
 */
final readonly class Workbook
{
    private string $description;

    /** @param ?LocalCopy $copy of a file that is not on the local disk */
    public function __construct(
        public SourceFile $file,
        private ?LocalCopy $copy,
        public ReadOptions $options,
        int $threads,
    ) {
        $path = $this->copy->path ?? $file->path;
        $version = ($copy === null ? $file->version : null) ?? FileVersion::of($path);

        $this->description = json_encode([
            'path' => base64_encode($path),
            'version' => $version?->description() ?? throw SourcePathException::missingFile($file->path),
            'kind' => $options->reader?->name,
            'max_bytes' => $options->maxUnpackedBytes,
            'may_read_ahead' => $threads !== 1,
        ], JSON_THROW_ON_ERROR);
    }

    public function open(): Sheet
    {
        return $this->read(fn(): Sheet => Sheet::open($this->description, $this->options->sheet));
    }

    /** @return list<array{string, bool}> the name of each, and whether it is visible */
    public function sheets(): array
    {
        /** @var list<array{string, bool}> */
        return json_decode($this->read(fn(): string => Sheet::names($this->description)), true);
    }

    /** @return list<!Shape::ExcelLine> the first rows of a sheet */
    public function top(string $sheet, int $count): array
    {
        /** @var list<!Shape::ExcelLine> */
        return json_decode($this->read(fn(): string => Sheet::open($this->description, $sheet)->top(0, $count)), true);
    }

    /**
     * Names the file in a failure of the extension.
     *
     * @template T
     * @param Closure(): T $call
     * @return T
     */
    public function read(Closure $call): mixed
    {
        try {
            return $call();
        } catch (Exception $failure) {
            // Any other class comes from a signal handler.
            throw $failure::class === Exception::class
                ? new InvalidArgumentException(sprintf(
                    'Cannot read "%s": %s',
                    Address::shown($this->file->path),
                    $failure->getMessage(),
                ))
                : $failure;
        }
    }
}
