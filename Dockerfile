FROM python:3.14-slim-bookworm

WORKDIR /src
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . \
    && useradd --create-home webst \
    && install -d -o webst -m 700 /data

USER webst
WORKDIR /home/webst
ENV WEBST_HOME=/data
EXPOSE 8501
HEALTHCHECK CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8501/_stcore/health')"]
# This refuses to start without sign-in or WEBST_DEMO.
CMD ["webst", "serve", "--host", "0.0.0.0"]
