<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Format;

use Flow\ETL\IO\Stream\FileVersion;
use Flow\ETL\IO\Text\Input;
use Flow\ETL\Values\Schema;
use Flow\Native\Shape;

/**
 * What the engine is told of one file.
 *
 * @internal
 */
final readonly class NativeFile
{
    /**
     * @param array<string, mixed> $details where the file is, and what its format has found out about it
     * @param ?list<array<string, mixed>> $origins of the wanted columns; null if the reader finds them by itself
     * @param ?Input $text null for a binary file
     */
    private function __construct(
        public array $details,
        private ?array $origins = null,
        public ?Input $text = null,
        public int $start = 0,
    ) {}

    public static function binary(string $path, FileVersion $version): self
    {
        return new self(['path' => base64_encode($path), 'version' => $version->description()]);
    }

    /** @param !Shape::ObjectAddress $object */
    public static function remote(string $name, array $object): self
    {
        return new self(['path' => base64_encode($name), 'object' => $object]);
    }

    /**
     * A binary file whose footer PHP has read.
     *
     * @param array<string, mixed> $details
     * @param list<array<string, mixed>> $origins
     */
    public static function described(array $details, array $origins): self
    {
        return new self($details, $origins);
    }

    /**
     * @param array{int, int} $range the bytes that hold the records. A text that is no plain file is read to its end
     * @param array<string, mixed> $layout the format's own
     * @param ?list<array<string, mixed>> $origins
     */
    public static function text(
        string $path,
        Input $text,
        array $range,
        array $layout = [],
        ?array $origins = null,
    ): self {
        $isPlain = $text->isPlainFile();
        /** @var !Shape::Location $location */
        $location = [
            'path' => $isPlain ? base64_encode($path) : null,
            'version' => $text->version(),
            'body' => ['start' => $range[0], 'end' => $isPlain ? $range[1] : PHP_INT_MAX],
        ];

        return new self([...$location, ...$layout], $origins, $text, $range[0]);
    }

    /**
     * @param list<array{constant: !Shape::Constant}> $constants the origins of the columns after the body
     *
     * @return array<string, mixed>
     */
    public function description(Schema $body, array $constants): array
    {
        $origins = $this->origins ?? array_fill(0, count($body), ['body' => null]);
        $file = [...$this->details, 'columns' => [...$origins, ...$constants]];

        return $this->text === null ? $file : ['native' => $file];
    }
}
