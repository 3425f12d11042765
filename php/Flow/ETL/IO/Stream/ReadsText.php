<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Stream;

use Flow\ETL\IO\Extractor\SourceFile;

/** @internal What the file extractors of text formats share: archives, encodings and streams. */
trait ReadsText
{
    /** @internal The text of one of this source's files. */
    public function input(SourceFile $file): Input
    {
        return new TextInput($this->inputs()->of($file->path, $file->version));
    }

    /** The encoding of files without a byte order mark, by any name that mbstring knows. Rows then hold UTF-8. */
    public function withEncoding(string $encoding): static
    {
        $this->decodeFrom(Encoding::named($encoding));

        return $this;
    }

    /**
     * Whether their size on disk is that of their text, as far as their names tell.
     *
     * @param list<SourceFile> $files
     */
    private function arePlain(array $files): bool
    {
        return (
            array_filter($files, static fn(SourceFile $file): bool => Compression::ofName($file->path) !== null) === []
        );
    }

    abstract protected function decodeFrom(Encoding $encoding): void;

    abstract protected function inputs(): Inputs;

    /** @return list<string> the extensions, each also with those of the archives */
    private static function alsoCompressed(string ...$extensions): array
    {
        $all = array_values($extensions);

        foreach (Compression::cases() as $compression) {
            foreach ($extensions as $extension) {
                $all[] = "{$extension}.{$compression->value}";
            }
        }

        return $all;
    }
}
