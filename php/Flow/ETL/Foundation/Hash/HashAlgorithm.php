<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Hash;

enum HashAlgorithm: string
{
    case xxh64 = 'xxh64';
    case xxh3 = 'xxh3';
    case xxh128 = 'xxh128';
    case md5 = 'md5';
    case sha1 = 'sha1';
    case sha256 = 'sha256';
    case sha512 = 'sha512';
}
