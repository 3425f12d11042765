<?php

declare(strict_types=1);

namespace Flow\Tests\Streams;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Foundation\Exception\StreamException;
use Flow\ETL\IO\Stream\Endpoint;
use Flow\ETL\IO\Text\Encoding;
use Flow\ETL\IO\Text\Inputs;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;

final class EncodingTest extends StreamTestCase
{
    public static function encodings(): iterable
    {
        foreach (['UTF-16LE', 'UTF-16BE', 'UTF-32LE', 'UTF-32BE'] as $encoding) {
            yield "{$encoding} by its mark" => [$encoding, 'é😀😀😀😀', true];
        }

        yield ['UTF-16LE', 'é😀😀😀😀', false];
        yield ['UTF-8', 'é😀😀😀😀', false];
        yield ['cp1252', 'é€“quoted”', false];
        yield ['SJIS', '表示ソ日本語', false];
        yield ['ISO-2022-JP', '表示ソ日本語', false];
        yield ['GB18030', '中文😀😀😀', false];
    }

    /** @dataProvider encodings */
    #[DataProvider('encodings')]
    public function test_characters_survive_every_block_boundary(string $encoding, string $word, bool $isMarked): void
    {
        $names = array_map(static fn(int $id) => str_repeat($word, 20) . $id, range(1, 3000));
        $text = ($isMarked ? "\u{FEFF}" : '') . "name\r\n" . implode("\r\n", $names);
        $source = from_csv($this->file('in.csv', mb_convert_encoding($text, $encoding, 'UTF-8')));
        $found = array_column(self::rows($isMarked ? $source : $source->withEncoding($encoding)), 'name');

        self::assertSame(md5(implode("\n", $names)), md5(implode("\n", $found)));
    }

    public function test_every_byte_means_what_it_does_to_mbstring(): void
    {
        foreach (preg_grep('/^(?:Windows|ISO-8859|KOI8|CP866)/', mb_list_encodings()) as $encoding) {
            foreach (array_map(chr(...), range(0x80, 0xFF)) as $byte) {
                $stream = fopen('php://memory', 'w+');
                fwrite($stream, "a{$byte}z");
                rewind($stream);

                try {
                    $found = Inputs::open(new Endpoint($stream), Encoding::named($encoding))->read(9, 0);
                } catch (StreamException) {
                    $found = null;
                }

                self::assertSame(
                    mb_check_encoding($byte, $encoding) ? mb_convert_encoding("a{$byte}z", 'UTF-8', $encoding) : null,
                    $found,
                    "{$encoding} " . bin2hex($byte),
                );
            }
        }
    }

    public function test_a_mark_wins_over_the_named_encoding(): void
    {
        $this->file('set/a.csv', "name\nZo\xEB\n");
        $this->file('set/b.csv', "\u{FEFF}name\nZoë\n");
        $this->file('set/c.csv.gz', gzencode(mb_convert_encoding("\u{FEFF}name\nZoë\n", 'UTF-16LE', 'UTF-8')));
        $this->file('set/d.csv', "\xFF\xFE");

        self::assertSame(array_fill(0, 3, [
            'name' => 'Zoë',
        ]), self::rows(from_csv($this->path('set'))->withEncoding('Windows-1252')));
    }

    public static function invalidTexts(): iterable
    {
        $wide = mb_convert_encoding("a\n1\n", 'UTF-16LE', 'UTF-8');

        yield 'a stray byte' => ['UTF-8', "a\n1\nZo\xEB\n2\n3\n", 'Line 3'];
        yield 'in a later block' => ['UTF-8', self::longCsv(9000) . "1,\xFF\n2,b\n", 'Line 9002'];
        yield 'a cut character' => ['UTF-8', "a\n\xC3", 'Line 2'];
        yield 'half a unit' => ['UTF-16LE', "{$wide}x", 'Line 3'];
        yield 'half a pair' => ['UTF-16LE', "{$wide}\x3D\xD8{$wide}", 'Line 3'];
        yield 'no byte order' => ['UTF-16', $wide, "withEncoding('UTF-16LE')"];
    }

    /** @dataProvider invalidTexts */
    #[DataProvider('invalidTexts')]
    public function test_invalid_bytes_are_an_error(string $encoding, string $bytes, string $where): void
    {
        $source = from_csv($this->file('in.csv', $bytes))->withEncoding($encoding);

        self::assertFails(StreamException::class, [$where, 'in.csv', $encoding], static fn() => self::rows($source));
    }

    public function test_wide_text_without_a_mark_asks_for_the_encoding(): void
    {
        $source = from_csv($this->file('in.csv', mb_convert_encoding(self::CSV, 'UTF-16LE', 'UTF-8')));

        self::assertFails(RuntimeException::class, 'withEncoding(', static fn() => self::rows($source));
    }

    public function test_only_character_encodings_are_accepted(): void
    {
        foreach (['Klingon', 'BASE64', 'auto', ''] as $name) {
            self::assertFails(
                InvalidArgumentException::class,
                'mb_list_encodings',
                static fn() => from_csv('in.csv')->withEncoding($name),
            );
        }
    }
}
